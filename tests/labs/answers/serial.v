module serial_tx #(parameter DIVISOR = 1) (input clk, rst, input [7:0] data_payload, input data_valid, output data_ready, tx);
    reg [10:0] frame;
    reg [6:0] timer;
    assign data_ready = frame[10:1] == 0;
    assign tx = frame[0];
    always @(posedge clk) begin
        timer <= data_ready || timer == DIVISOR - 1 ? 0 : timer + 1;
        if (rst) frame <= 1;
        else if (data_ready && data_valid) frame <= {2'b11, data_payload, 1'b0};
        else if (!data_ready && timer == DIVISOR - 1) frame <= frame >> 1;
    end
endmodule
// miss: {2'b11, -> {2'b01, => the stop bit
// miss: DIVISOR - 1 ? -> DIVISOR ? => exactly
// miss: data_ready && data_valid -> data_valid => FAIL serial_tx
// miss: frame <= 1; -> frame <= 0; => idle high
module serial_rx #(parameter DIVISOR = 1) (input clk, rst, rx, output reg [7:0] data, output reg valid, error);
    reg first, second, idle, broken;
    reg [1:0] past;
    reg [7:0] clocks;
    reg [3:0] place;
    wire vote = second + past[0] + past[1] > 2'd1;
    always @(posedge clk) begin
        {past, second, first} <= {past[0], second, first, rx};
        {valid, error} <= 0;
        clocks <= clocks - 1;
        if (second) broken <= 0;
        if (idle) begin
            idle <= second || broken; place <= 0; clocks <= DIVISOR / 2 - 1;
        end else if (clocks == 0) begin
            clocks <= DIVISOR - 1; place <= place + 1;
            if (place == 0) idle <= vote;
            else if (place < 9) data <= {vote, data[7:1]};
            else begin idle <= 1; valid <= vote; error <= !vote; broken <= !vote; end
        end
        if (rst) {idle, broken, valid, error} <= 4'b1000;
    end
endmodule
// miss: data <= {vote, -> data <= {past[0], => let them vote
// miss: idle <= vote; -> idle <= 0; => spike on the idle line
// miss: second || broken -> second => broken frame
// miss: DIVISOR / 2 - 1 -> DIVISOR - 2 => 2.5% fast
// miss: second, first, rx} -> second, rx, rx} => two flip-flops
