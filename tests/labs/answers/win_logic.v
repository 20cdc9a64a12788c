module win_logic (input [8:0] cells_x, cells_o, output x_wins, o_wins, full, draw);
    function wins (input [8:0] c);
        wins = &c[2:0] | &c[5:3] | &c[8:6] | (|(c[2:0] & c[5:3] & c[8:6])) | c[4] & (c[0] & c[8] | c[2] & c[6]);
    endfunction
    assign x_wins = wins(cells_x), o_wins = wins(cells_o);
    assign full = (cells_x | cells_o) == 9'h1FF;
    assign draw = full && !(x_wins || o_wins);
endmodule
// miss:  | c[2] & c[6] ->  => A line is missed
// miss: &c[2:0] | -> c == 7 | => off the line
// miss: &c[5:3] | -> &c[5:3] | &c[4:2] | => hold no line
// miss: !(x_wins || o_wins) -> !x_wins => only if nobody has won
// miss: cells_x | cells_o -> cells_x ^ cells_o => wrong full
