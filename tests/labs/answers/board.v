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
// miss: [6:0] timer -> [31:0] timer => FAIL area
