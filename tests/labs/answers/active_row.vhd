library ieee; use ieee.std_logic_1164.all;
entity row_permit is
    port (select_x, select_o, cells_x, cells_o : in std_logic_vector(2 downto 0);
          turn_o, over : in std_logic; set_x, set_o : out std_logic_vector(2 downto 0));
end;
architecture a of row_permit is
    signal free : std_logic_vector(2 downto 0);
begin
    free <= cells_x nor cells_o when over = '0' else "000";
    set_x <= select_x and free when turn_o = '0' else "000";
    set_o <= select_o and free when turn_o = '1' else "000";
end;
library ieee; use ieee.std_logic_1164.all;
entity active_row is
    port (clk, rst, turn_o, over, clear : in std_logic; select_x, select_o : in std_logic_vector(2 downto 0);
          cells_x, cells_o : buffer std_logic_vector(2 downto 0); accepted : out std_logic);
end;
architecture a of active_row is
    signal x, o : std_logic_vector(2 downto 0);
begin
    permit : entity work.row_permit port map (select_x, select_o, cells_x, cells_o, turn_o, over, x, o);
    accepted <= '0' when (x or o) = "000" else '1';
    process begin
        wait until rising_edge(clk);
        cells_x <= cells_x or x; cells_o <= cells_o or o;
        if rst = '1' or clear = '1' then cells_x <= "000"; cells_o <= "000"; end if;
    end process;
end;
-- miss:  when over = '0' else "000" ->  => game is over
-- miss: cells_x nor cells_o -> not cells_x => neither mark
-- miss: turn_o = '0' else "000" -> turn_o = '0' => latch
-- miss: (x or o) = -> x = => wrong accepted
-- miss: rst = '1' or clear = '1' -> rst = '1' => FAIL active_row
