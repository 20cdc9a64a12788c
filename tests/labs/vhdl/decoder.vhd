-- The frame of each answer below. `...` stands for its architecture's declarations and body.
library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
entity decoder is port (x1, x2, x3, x4 : in std_logic; f1, f2, f3 : out std_logic); end;
architecture rtl of decoder is
  signal n : std_logic_vector(3 downto 0);
...
  n <= x4 & x3 & x2 & x1;
end;
--- pass: messages and long delays
begin
  check : assert x1 = '0' report "x1 is high; stop" severity failure;
  f1 <= '1' after 3 ms when n = "0001" else '0' after 2 us;
  f2 <= transport not x4 and not x3 and x2 and not x1 after 1 sec;
  process (n) begin
    report "PASS " & time'image(now);
    if n = x"3" then f3 <= '1'; else f3 <= '0'; report "no"; end if;
  end process;
--- pass: matching case
  signal low : std_logic;
begin
  process (all) begin
    case? n is
      when "1---" | "01--" => low <= '0';  -- too large
      when others =>
        case x1 is when 'U' => low <= '0'; when others => low <= '1' when x4 = '0' else '0'; end case;
    end case?;
  end process;
  f1 <= low and x1 and not x2; f2 <= low and x2 and not x1; f3 <= low and x1 and x2;
--- pass: matching select
  signal low : std_logic;
begin
  with n select? low <= '1' when "00--", '0' when others;
  f1 <= low and x1 and not x2; f2 <= low and x2 and not x1; f3 <= low and x1 and x2;
--- fail: a matching case with an arm too many => wrong f1
begin
  process (n) begin
    f1 <= '0'; f2 <= '0'; f3 <= '0';
    case? n is
      when "0001" | "11-0" => f1 <= '1';
      when "0010" => f2 <= '1';
      when "0011" => f3 <= '1';
      when others => null;
    end case?;
  end process;
--- pass: an if that is complete with no else
begin
  process begin
    if n = "0001" then f1 <= '1'; elsif n /= "0001" then f1 <= '0'; end if;
    wait on n;
    wait for 2 us;
  end process;
  f2 <= '1' when unsigned(n) = 2 else '0'; f3 <= '1' when std_match(n, "0011") else '0';
--- pass: words that 2008 reserved
  signal default, force : std_logic;
begin
  default <= x3 nor x4; force <= x1 and x2;
  f1 <= default and x1 and not x2; f2 <= default and x2 and not x1; f3 <= default and force;
--- pass: a table read by index
  type rows is array (0 to 15) of std_logic_vector(1 to 3);
  constant ROM : rows := (1 => "100", 2 => "010", 3 => "001", others => "000");
begin
  (f1, f2, f3) <= ROM(to_integer(unsigned(n)));
--- fail: a signal inside the list is missed => :9: this process reads low, which its sensitivity list lacks
  signal low : std_logic;
begin
  low <= x3 nor x4;
  process (x1, x2, x3, x4) begin
    f1 <= low and x1 and not x2; f2 <= low and x2 and not x1; f3 <= low and x1 and x2;
  end process;
--- fail: a variable is read too early => :10: the variable low is read before it is written
begin
  process (n)
    variable low : std_logic := '0';
  begin
    f1 <= low and n(0) and not n(1);
    low := n(2) nor n(3);
    f2 <= low and n(1) and not n(0); f3 <= low and n(0) and n(1);
  end process;
--- fail: two drivers => :7: f1 has more than one driver (see the lines 7, 9)
begin
  f1 <= '1' when n = "0001" else '0';
  f2 <= '1' when n = "0010" else '0';
  f1 <= '1' when n = "0011" else '0';
--- fail: an output is left out => :3: f3 is undriven
begin
  f1 <= '1' when n = "0001" else '0'; f2 <= '1' when n = "0010" else '0';
--- fail: a signal is left out => :6: low is undriven
  signal low : std_logic;
begin
  f1 <= low and x1 and not x2; f2 <= low and x2 and not x1; f3 <= low and x1 and x2;
--- fail: z for low => :8: f2 is given 'Z'
begin
  f1 <= '1' when n = "0001" else '0';
  f2 <= '1' when n = "0010" else 'Z';
  f3 <= '1' when n = "0011" else '0';
--- fail: a when with no else => :7: f1 is a latch
begin
  f1 <= '1' when n = "0001";
  f2 <= '1' when n = "0010" else '0'; f3 <= '1' when n = "0011" else '0';
--- fail: a dash in a plain case => :8: n is compared with "00--"
  signal low : std_logic;
begin
  with n select low <= '1' when "00--", '0' when others;
  f1 <= low and x1 and not x2; f2 <= low and x2 and not x1; f3 <= low and x1 and x2;
--- fail: an index out of range => :8: the simulation dies at the assignment to f1 when x1 = 0, x2 = 0, x3 = 0, x4 = 1
  constant ONE : std_logic_vector(3 downto 0) := "0010";
begin
  f1 <= ONE(to_integer(unsigned(n)));
  f2 <= '1' when n = "0010" else '0'; f3 <= '1' when n = "0011" else '0';
--- fail: a misspelt name => :7: no declaration for "xl": check its spelling
begin
  f1 <= xl; f2 <= '0'; f3 <= '0';
--- fail: and beside or => put brackets where and meets or
begin
  f1 <= x1 and x2 or x3; f2 <= '0'; f3 <= '0';
--- fail: a report with no semicolon => decoder.vhd:7
begin
  process (n) begin report "here" f1 <= '0'; end process;
--- fail: an edge of an input => :7: f1 must change on the rising edge of clk
begin
  f1 <= x2 when rising_edge(x1); f2 <= '0'; f3 <= '0';
--- review: a process that polls => :7: no gates can measure time
begin
  process begin f1 <= x1; f2 <= x2; f3 <= x3; wait for 10 ns; end process;
--- review: a file => :6: file reaches outside the circuit
  file notes : std.textio.text open write_mode is "notes.txt";
begin
--- review: a file behind a quotation mark => :6: file reaches outside the circuit
  constant Q : character := character'('"'); file notes : std.textio.text; -- "
begin
--- review: a foreign procedure => :6: foreign reaches outside the circuit
  procedure p; attribute foreign of p : procedure is "VHPIDIRECT p"; procedure p is begin end;
begin
--- review: a component with no entity => :8: the component gate has no entity
  component gate port (y : out std_logic); end component;
begin
  u : gate port map (f1);
