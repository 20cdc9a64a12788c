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
library ieee; use ieee.std_logic_1164.all;
entity serial_rx is
    generic (DIVISOR : positive := 1);
    port (clk, rst, rx : in std_logic; data : out std_logic_vector(7 downto 0); valid, error : out std_logic);
end;
architecture a of serial_rx is
    type states is (idle, busy, broken);
    signal state : states;
    signal first, a, b, c, vote : std_logic;
    signal clocks : natural range 0 to 255;
    signal place : natural range 0 to 15;
begin
    vote <= (a and b) or (a and c) or (b and c);
    process (clk) begin
        if rising_edge(clk) then
            first <= rx; a <= first; b <= a; c <= b; valid <= '0'; error <= '0';
            if rst = '1' then state <= idle;
            elsif state = idle then
                place <= 0; clocks <= DIVISOR / 2 - 1;
                if a = '0' then state <= busy; end if;
            elsif state = broken then
                if a = '1' then state <= idle; end if;
            elsif clocks > 0 then clocks <= clocks - 1;
            else
                clocks <= DIVISOR - 1; place <= place + 1;
                case place is
                    when 0 => if vote = '1' then state <= idle; end if;
                    when 9 => valid <= vote; error <= not vote; state <= idle when vote = '1' else broken;
                    when others => data <= vote & data(7 downto 1);
                end case;
            end if;
        end if;
    end process;
end;
-- miss: data <= vote & -> data <= b & => let them vote
-- miss: if vote = '1' then state <= idle; end if; -> null; => spike on the idle line
-- miss: else broken -> else idle => broken frame
-- miss: a <= first -> a <= rx => two flip-flops
