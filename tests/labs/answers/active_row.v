module row_permit (input [2:0] select_x, select_o, cells_x, cells_o, input turn_o, over, output [2:0] set_x, set_o);
    wire [2:0] open = over ? 3'b0 : ~cells_x & ~cells_o;
    assign set_x = turn_o ? 3'b0 : select_x & open;
    assign set_o = turn_o ? select_o & open : 3'b0;
endmodule
module active_row (input clk, rst, input [2:0] select_x, select_o, input turn_o, over, clear,
                   output reg [2:0] cells_x, cells_o, output accepted);
    wire [2:0] x, o;
    row_permit permit (select_x, select_o, cells_x, cells_o, turn_o, over, x, o);
    assign accepted = x != 0 || o != 0;
    always @(posedge clk) {cells_x, cells_o} <= rst | clear ? 6'b0 : {cells_x | x, cells_o | o};
endmodule
// miss: over ? 3'b0 : ->  => game is over
// miss: ~cells_x & ~cells_o -> ~cells_x => neither mark
// miss: turn_o ? 3'b0 : select_x -> select_x => its own turn
// miss: x != 0 || o != 0 -> x != 0 => wrong accepted
// miss: rst | clear -> rst | clear & !accepted => FAIL active_row
