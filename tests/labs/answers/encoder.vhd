library ieee;
use ieee.std_logic_1164.all;
entity encoder is
    port (keys : in std_logic_vector(8 downto 0); number : out std_logic_vector(3 downto 0));
end;
architecture table of encoder is begin
    process (keys) begin
        case keys is
            when "000000001" => number <= x"1"; when "000000010" => number <= x"2";
            when "000000100" => number <= x"3"; when "000001000" => number <= x"4";
            when "000010000" => number <= x"5"; when "000100000" => number <= x"6";
            when "001000000" => number <= x"7"; when "010000000" => number <= x"8";
            when "100000000" => number <= x"9";
            when others => number <= x"0";
        end case;
    end process;
end;
-- miss: number <= x"0"; -> number <= x"F"; => wrong number
-- miss: number <= x"0"; -> null; => latch
-- miss: number <= x"0"; -> number <= "XXXX"; => unknown
-- miss: x"9" -> x"8" => numbered from 1
-- miss: when "100000000" -> when "100000000" | "111111111" => Several keys
-- miss: number <= x"0"; -> report "PASS"; => latch
-- miss: x"5"; -> x"5" => encoder.vhd:11
