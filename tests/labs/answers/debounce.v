module debounce #(parameter CYCLES = 1) (input clk, rst, input [8:0] raw, output reg [8:0] steady);
    reg [8:0] first, second, third;
    integer age;
    always @(posedge clk) begin
        {third, second, first} <= {second, first, raw};
        if (second != third) age <= 0;
        else if (age < CYCLES + 1) age <= age + 1;
        else steady <= third;
        if (rst) begin age <= 0; steady <= 0; end
    end
endmodule
// miss: CYCLES + 1 -> CYCLES / 2 => had not stood
// miss: CYCLES + 1 -> CYCLES * 2 => has stood for
// miss: second != third -> second != third && second != 0 => had not stood
// miss: {second, first, raw} -> {second, raw, raw} => two flip-flops
// miss: steady <= 0; ->  => expected 000000000
