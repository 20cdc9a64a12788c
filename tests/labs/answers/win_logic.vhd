library ieee; use ieee.std_logic_1164.all;
entity win_logic is
    port (cells_x, cells_o : in std_logic_vector(8 downto 0); x_wins, o_wins, full, draw : out std_logic);
end;
architecture a of win_logic is
    type masks is array (natural range <>) of std_logic_vector(8 downto 0);
    constant LINES : masks := (o"007", o"070", o"700", o"111", o"222", o"444", o"421", o"124");
    function wins (c : std_logic_vector) return std_logic is begin
        for n in LINES'range loop
            if (c and LINES(n)) = LINES(n) then return '1'; end if;
        end loop;
        return '0';
    end;
begin
    x_wins <= wins(cells_x); o_wins <= wins(cells_o);
    full <= and (cells_x or cells_o);
    draw <= full and not (x_wins or o_wins);
end;
-- miss: , o"124" ->  => A line is missed
-- miss: (c and LINES(n)) = -> c = => off the line
-- miss: o"007", -> o"007", o"034", => hold no line
-- miss: not (x_wins or o_wins) -> not x_wins => only if nobody has won
-- miss: cells_x or cells_o -> cells_x xor cells_o => wrong full
