library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
entity serial_tx is
    generic (DIVISOR : positive := 1);
    port (clk, rst, data_valid : in std_logic; data_payload : in std_logic_vector(7 downto 0); data_ready, tx : out std_logic);
end;
architecture a of serial_tx is
    signal frame : std_logic_vector(10 downto 0);
    signal timer : unsigned(6 downto 0);
begin
    data_ready <= nor frame(10 downto 1);
    tx <= frame(0);
    process (clk) begin
        if rising_edge(clk) then
            if data_ready = '1' or timer = DIVISOR - 1 then timer <= (others => '0'); else timer <= timer + 1; end if;
            if rst = '1' then frame <= "00000000001";
            elsif data_ready = '1' and data_valid = '1' then frame <= "11" & data_payload & '0';
            elsif data_ready = '0' and timer = DIVISOR - 1 then frame <= '0' & frame(10 downto 1);
            end if;
        end if;
    end process;
end;
-- miss: "11" & -> "01" & => the stop bit
-- miss: or timer = DIVISOR - 1 -> or timer = DIVISOR => exactly
-- miss: data_ready = '1' and data_valid -> data_valid => FAIL serial_tx
-- miss: "00000000001" -> "00000000000" => idle high
-- miss: unsigned(6 downto 0) -> unsigned(30 downto 0) => FAIL area
