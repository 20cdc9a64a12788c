library ieee;
use ieee.std_logic_1164.all;
entity decoder is port (x1, x2, x3, x4 : in std_logic; f1, f2, f3 : out std_logic); end;
architecture table of decoder is
    signal x : std_logic_vector(3 downto 0);
    signal f : std_logic_vector(1 to 3);
begin
    process (x1, x2, x3, x4) begin x <= x4 & x3 & x2 & x1; end process;
    with x select f <= "100" when "0001", "010" when "0010", "001" when "0011", "000" when others;
    f1 <= f(1); f2 <= f(2); f3 <= f(3);
end;
-- miss: "000" when others -> "001" when others => all four inputs
-- miss: x4 & x3 & x2 & x1 -> x1 & x2 & x3 & x4 => least significant
-- miss: f3 <= f(3); ->  => f3 is undriven
-- miss: process (x1, x2, x3, x4) -> process (x1, x2, x3) => sensitivity list
-- miss: f2 <= f(2) -> f2 <= f(2) and not f2 => combinational loop
