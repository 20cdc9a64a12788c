// Runs a Verilator or CXXRTL model, whose top module is `dut`, for argv[1] clock edges.
//
// Reads "cycle level" changes of host_rx. Prints three lines: the loop's seconds; each output's last
// value, in hexadecimal; and the "cycle level" changes of host_tx.
//
// peers.py writes ports.h. It defines OUTPUTS, a PRINT(port) for each output, and HAS_SERIAL_LINE if
// the design has host_rx and host_tx.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "ports.h"

// The machine is taken to be little-endian.
static void print_hex(const void *value, size_t size) {
    while (size--)
        std::printf("%02x", static_cast<const unsigned char *>(value)[size]);
    std::printf(" ");
}

#ifdef CXXRTL
#include "dut.h"
static cxxrtl_design::p_dut top;

// One eval and commit a cycle: the model is told that the clock was low, not shown.
static inline void first_half() {
    top.prev_p_clk.set(false);
    top.p_clk.set(true);
    top.eval();
}
static inline void second_half() { top.commit(); }
static void settle() {
    top.p_clk.set(false);
    top.step();
}

template <size_t Bits> static void print(const cxxrtl::value<Bits> &port) {
    print_hex(port.data, sizeof port.data);
}
template <size_t Bits> static void print(const cxxrtl::wire<Bits> &port) { print(port.curr); }
#define PRINT(port) print(top.port);
#define SET_RX(level) top.p_host__rx.set(level)
#define TX top.p_host__tx.get<bool>()

#else
#include "Vdut.h"
static Vdut top;

static inline void first_half() {
    top.clk = 0;
    top.eval();
}
static inline void second_half() {
    top.clk = 1;
    top.eval();
}
static void settle() { top.eval(); }

#define PRINT(port) print_hex(&top.port, sizeof top.port);
#define SET_RX(level) top.host_rx = level
#define TX top.host_tx
#endif

struct Change {
    long cycle;
    int level;
};

#ifdef HAS_SERIAL_LINE
static void run(long cycles, const Change *next, std::vector<Change> &out) {
    bool rx = true, tx = true;
    for (long cycle = 0; cycle < cycles; cycle++) {
        if (next->cycle == cycle)
            rx = next++->level;
        SET_RX(rx);
        first_half();
        if (TX != tx) {
            tx = !tx;
            out.push_back({cycle, tx});
        }
        second_half();
    }
}
#else
static void run(long cycles, const Change *, std::vector<Change> &) {
    for (long cycle = 0; cycle < cycles; cycle++) {
        first_half();
        second_half();
    }
}
#endif

int main(int, char **argv) {
    const long cycles = std::atol(argv[1]);
    std::vector<Change> in, out;
    for (Change change; std::scanf("%ld %d", &change.cycle, &change.level) == 2;)
        in.push_back(change);
    in.push_back({cycles, 1});

    const auto start = std::chrono::steady_clock::now();
    run(cycles, in.data(), out);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;

    std::printf("%.9f\n", taken.count());
    settle();
    OUTPUTS
    std::printf("\n");
    for (const Change &change : out)
        std::printf("%ld %d ", change.cycle, change.level);
    std::printf("\n");
}
