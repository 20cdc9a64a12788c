library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
entity debounce is
  generic (WIDTH : positive := 4; CYCLES : positive := 120000);
  port (CLK, RST : in std_logic; raw : in std_logic_vector(WIDTH - 1 downto 0);
        steady : out std_logic_vector(WIDTH - 1 downto 0));
end;
architecture rtl of debounce is
  signal first, second, last : std_logic_vector(raw'range);
...
  process begin wait until clk = '1'; first <= raw after 70 ns; second <= first; last <= second; end process;
end;
--- pass: an asynchronous reset
  signal age : natural range 0 to CYCLES;
begin
  process (clk, rst) begin
    if rst = '1' then age <= 0; steady <= (others => '0');
    elsif clk'event and clk = '1' then
      if second /= last then age <= 0; elsif age < CYCLES then age <= age + 1; else steady <= last; end if;
    end if;
  end process;
--- pass: two processes, and when others with nothing left
  type states is (resting, timing, done);
  signal state, coming : states;
  signal age : unsigned(7 downto 0);
begin
  process (state, second, last, age) begin
    case state is
      when resting => coming <= resting;
      when timing => if age = CYCLES then coming <= done; else coming <= timing; end if;
      when done => coming <= resting;
      when others => null;
    end case;
    if second /= last then coming <= timing; end if;
  end process;
  process (clk) begin
    if rising_edge(clk) then
      state <= coming; age <= age + 1;
      if second /= last then age <= x"00"; elsif state = done then steady <= last; end if;
      if rst = '1' then state <= timing; age <= x"00"; steady <= (others => '0'); end if;
    end if;
  end process;
--- pass: reductions that GHDL 2 lacks
  signal age : natural range 0 to CYCLES;
begin
  process (clk) begin
    if rising_edge(clk) then
      if or (second xor last) then age <= 0; elsif age < CYCLES then age <= age + 1; else steady <= last; end if;
      if rst then age <= 0; steady <= (others => '0'); end if;
    end if;
  end process;
--- pass: a flag that starts false by its type
  signal age : natural range 0 to CYCLES;
  signal broken : boolean;
begin
  process (clk) begin
    if rising_edge(clk) then
      if rst = '0' and age > CYCLES then broken <= true; end if;
      if second /= last then age <= 0; elsif age < CYCLES then age <= age + 1; elsif not broken then steady <= last; end if;
      if rst = '1' then age <= 0; steady <= (others => '0'); end if;
    end if;
  end process;
--- pass: a record in a process
  type registers is record age : natural range 0 to CYCLES; shown : std_logic_vector(raw'range); end record;
  signal r : registers;
begin
  steady <= r.shown;
  process (clk, rst) begin
    if rst = '1' then r <= (0, (others => '0'));
    elsif rising_edge(clk) then
      if second /= last then r.age <= 0; elsif r.age < CYCLES then r.age <= r.age + 1; else r.shown <= last; end if;
    end if;
  end process;
--- fail: a timer that overruns late => :14: the simulation dies at the assignment to age
  signal age : natural range 0 to 1000;
begin
  process (clk) begin
    if rising_edge(clk) then
      if age = CYCLES then steady <= last; end if;
      age <= age + 1;
      if second /= last then age <= 0; end if;
      if rst = '1' then age <= 0; steady <= (others => '0'); end if;
    end if;
  end process;
--- fail: a register that never leaves U => :14: armed has no reset
  signal age : natural range 0 to CYCLES;
  signal armed : unsigned(1 downto 0);
begin
  process (clk) begin
    if rising_edge(clk) then
      if armed /= 3 then armed <= armed + 1; end if;
      if second /= last then age <= 0; elsif age < CYCLES then age <= age + 1; elsif armed = 3 then steady <= last; end if;
      if rst = '1' then age <= 0; steady <= (others => '0'); end if;
    end if;
  end process;
--- fail: a short list beside a clock => :12: this process reads shown, which its sensitivity list lacks
  signal age : natural range 0 to CYCLES;
  signal shown : std_logic_vector(raw'range);
begin
  process (last) begin steady <= shown; end process;
  process (clk) begin
    if rising_edge(clk) then
      if second /= last then age <= 0; elsif age < CYCLES then age <= age + 1; else shown <= last; end if;
      if rst = '1' then age <= 0; shown <= (others => '0'); end if;
    end if;
  end process;
--- fail: a reset in a process of its own => :10: steady has more than one driver (see the lines 10, 11)
begin
  process (clk) begin if rising_edge(clk) and rst = '1' then steady <= (others => '0'); end if; end process;
  process (clk) begin if rising_edge(clk) then steady <= last; end if; end process;
--- fail: a latch for the output => :12: steady is a latch
  signal age : natural range 0 to CYCLES;
begin
  age <= 0 when rising_edge(clk);
  steady <= last when age = CYCLES;
--- fail: the falling edge => :10: steady must change on the rising edge of clk
begin
  process (clk) begin if clk'event and clk = '0' then steady <= last; end if; end process;
--- review: a divided clock => :12: slow is a clock made of logic
  signal slow : std_logic := '0';
begin
  slow <= not slow when rising_edge(clk);
  steady <= last when rising_edge(slow);
--- review: several waits => GHDL cannot make gates of this
begin
  process begin
    steady <= (others => '0');
    wait until rising_edge(clk);
    steady <= last;
    wait until rising_edge(clk);
  end process;
