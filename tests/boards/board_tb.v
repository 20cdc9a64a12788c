// Plays a board's netlist through its pins. The test writes the module `board` around it.
`timescale 1ns / 1ps
module board_tb;
  parameter real CLOCK_NS = 83.333, BIT_NS = 8680.6;
  parameter KEYPAD = 0;

  reg clock = 0, rx = 1;
  wire tx;
  wire [3:0] status;
  tri1 [3:0] rows;
  tri1 [2:0] columns;
  reg [11:0] down = 0;
  board board (clock, rx, tx, status, rows, columns);
  always #(CLOCK_NS / 2) clock = !clock;

  genvar key;
  for (key = 0; key < 12; key = key + 1) begin : contacts
    tranif1 contact (rows[key/3], columns[key%3], down[key]);
  end

  reg [7:0] heard;
  always @(negedge tx) if ($time > 20_000) begin
    #(BIT_NS / 2) repeat (8) #BIT_NS heard = {tx, heard[7:1]};
    $write("%c", heard);
  end

  task send(input [7:0] character);
    reg [9:0] frame;
    begin
      frame = {1'b1, character, 1'b0};
      repeat (10) begin
        {frame, rx} = {1'b1, frame};
        #BIT_NS;
      end
    end
  endtask

  task command(input [15:0] text, input integer reports);
    begin
      send(text[15:8]);
      send(text[7:0]);
      send("\n");
      #(reports * 200 * BIT_NS);
    end
  endtask

  task press(input [11:0] keys);
    begin
      down = keys;
      #2_500_000 down = 0;
      #2_500_000;
    end
  endtask

  initial begin
    #40_000 command(" I", 1);
    command("AO", 1);
    if (KEYPAD) begin
      press(12'b010_011_000_000);  // 7, 8 and 0, with a ghost of *
      press(12'b000_000_000_001);
    end else command("X1", 2);
    command("X2", 2);
    command("X4", 2);
    $display("status %b", status[3:1]);
    $finish;
  end
endmodule
