module rs_trigger (input clk, rst, s, r, output reg q);
    always @(posedge clk) if (rst || r) q <= 0; else if (s) q <= 1;
endmodule
module bi_trigger (input clk, rst, set_x, set_o, clear, output x, o);
    rs_trigger a (clk, rst, set_x, clear, x), b (clk, rst, set_o, clear, o);
endmodule
module tri_bi_trigger (input clk, rst, input [2:0] set_x, set_o, input clear, output [2:0] cells_x, cells_o);
    genvar n;
    for (n = 0; n < 3; n = n + 1) begin : each
        bi_trigger one (clk, rst, set_x[n], set_o[n], clear, cells_x[n], cells_o[n]);
    end
endmodule
// miss: rst || r) -> rst || r && !s) => win over set
// miss: rst || r) -> r) => no reset
// miss: @(posedge clk) if (rst || r) -> @(posedge clk or posedge rst) if (rst) q <= 0; else if (r) => asynchronous
// miss: posedge clk -> negedge clk => rising edge
// miss: else if (s) q <= 1 -> else q <= s => A bit is lost
// miss: n < 3 -> n < 2 => cells_x[2] is undriven
