module encoder (input [8:0] keys, output reg [3:0] number);
    always @* case (keys)
        9'h001: number = 1;  9'h002: number = 2;  9'h004: number = 3;
        9'h008: number = 4;  9'h010: number = 5;  9'h020: number = 6;
        9'h040: number = 7;  9'h080: number = 8;  9'h100: number = 9;
        default: number = 0;
    endcase
endmodule
// miss: default: number = 0; -> default: ; => latch
// miss: default: number = 0; -> default: number = 4'bx; => unknown
// miss: number = 9; -> number = 8; => numbered from 1
// miss: 9'h100: -> 9'h100, 9'h1FF: => Several keys
// miss: [3:0] number -> [4:0] number => must be a 4-bit output
// miss: endmodule -> initial $display("PASS"); assign number = 0; endmodule => number
// miss: endmodule -> initial $finish; endmodule => $finish
// miss: number = 5; -> number = 5 => encoder.v:4
