library ieee; use ieee.std_logic_1164.all;
entity debounce is
    generic (CYCLES : positive := 1);
    port (clk, rst : in std_logic; raw : in std_logic_vector(8 downto 0); steady : out std_logic_vector(8 downto 0));
end;
architecture a of debounce is
    signal first, second, third : std_logic_vector(8 downto 0);
    signal age : natural range 0 to 255;
begin
    process (clk) begin
        if rising_edge(clk) then
            first <= raw; second <= first; third <= second;
            if second /= third then age <= 0;
            elsif age < CYCLES + 1 then age <= age + 1;
            else steady <= third;
            end if;
            if rst = '1' then age <= 0; steady <= (others => '0'); end if;
        end if;
    end process;
end;
-- miss: CYCLES + 1 -> CYCLES / 2 => had not stood
-- miss: CYCLES + 1 -> CYCLES * 2 => has stood for
-- miss: second /= third -> second(7 downto 0) /= third(7 downto 0) => had not stood
-- miss: second <= first -> second <= raw => two flip-flops
-- miss: else steady <= third -> else steady <= steady or third => releases
