library ieee; use ieee.std_logic_1164.all; use ieee.std_logic_misc.all;
entity win_logic is
  port (cells_x, cells_o : in std_logic_vector(8 downto 0); x_wins, o_wins, full, draw : buffer std_logic);
end;
architecture rtl of win_logic is
  function wins (c : std_logic_vector(8 downto 0)) return std_logic is
    variable won : std_logic;
  begin
    won := c(4) and ((c(0) and c(8)) or (c(2) and c(6)));
    for i in 0 to 2 loop
      won := won or and_reduce(c(3 * i + 2 downto 3 * i)) or (c(i) and c(i + 3) and c(i + 6));
    end loop;
    return won;
  end;
begin
  x_wins <= wins(cells_x); o_wins <= wins(cells_o);
...
end;
--- pass: and_reduce and buffer ports
  full <= and_reduce(cells_x or cells_o);
  draw <= full and (x_wins nor o_wins);
--- pass: what only the simulator can read
  full <= and_reduce(cells_x or cells_o);
  process (full, x_wins, o_wins) begin
    if full = '0' then draw <= '0'; elsif full = '1' then draw <= x_wins nor o_wins; end if;
  end process;
--- fail: a short list => :18: this process reads o_wins, which its sensitivity list lacks
  full <= and_reduce(cells_x or cells_o);
  process (full, x_wins) begin draw <= full and (x_wins nor o_wins); end process;
--- fail: a don't-care for an output => :18: draw is given '-'
  full <= and_reduce(cells_x or cells_o);
  draw <= x_wins nor o_wins when full = '1' else '-';
