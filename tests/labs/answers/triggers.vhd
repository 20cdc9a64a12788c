library ieee; use ieee.std_logic_1164.all;
entity rs_trigger is port (clk, rst, s, r : in std_logic; q : out std_logic); end;
architecture a of rs_trigger is begin
    process (clk) begin
        if rising_edge(clk) then
            if rst = '1' or r = '1' then q <= '0'; elsif s = '1' then q <= '1'; end if;
        end if;
    end process;
end;
library ieee; use ieee.std_logic_1164.all;
entity bi_trigger is port (clk, rst, set_x, set_o, clear : in std_logic; x, o : out std_logic); end;
architecture a of bi_trigger is begin
    one : entity work.rs_trigger port map (clk, rst, set_x, clear, x);
    two : entity work.rs_trigger port map (clk, rst, set_o, clear, o);
end;
library ieee; use ieee.std_logic_1164.all;
entity tri_bi_trigger is
    port (clk, rst, clear : in std_logic; set_x, set_o : in std_logic_vector(2 downto 0);
          cells_x, cells_o : out std_logic_vector(2 downto 0));
end;
architecture a of tri_bi_trigger is begin
    each : for n in 0 to 2 generate
        one : entity work.bi_trigger port map (clk, rst, set_x(n), set_o(n), clear, cells_x(n), cells_o(n));
    end generate;
end;
-- miss: or r = '1' -> or (r = '1' and s = '0') => win over set
-- miss: rst = '1' or r -> r => no reset
-- miss: rising_edge -> falling_edge => rising edge
-- miss: elsif s = '1' then q <= '1' -> else q <= s => A bit is lost
-- miss: set_o, clear, o) -> set_o, '0', o) => wrong o
