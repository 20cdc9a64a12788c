// Runs a Verilator or CXXRTL model of the device for argv[1] cycles.
// Reads "cycle level" changes of host_rx. Prints the loop's seconds, then the changes of host_tx.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifdef CXXRTL
#include "tribit.h"
static cxxrtl_design::p_tribit top;

// One eval and commit a cycle: the model is told that the clock was low, not shown.
static inline bool run_cycle(bool rx) {
    top.p_host__rx.set(rx);
    top.prev_p_clk.set(false);
    top.p_clk.set(true);
    top.eval();
    bool tx = top.p_host__tx.get<bool>();
    top.commit();
    return tx;
}
#else
#include "Vtribit.h"
static Vtribit top;

static inline bool run_cycle(bool rx) {
    top.host_rx = rx;
    top.clk = 0;
    top.eval();
    bool tx = top.host_tx;
    top.clk = 1;
    top.eval();
    return tx;
}
#endif

struct Change {
    long cycle;
    int level;
};

int main(int, char **argv) {
    const long cycles = std::atol(argv[1]);
    std::vector<Change> in, out;
    for (Change change; std::scanf("%ld %d", &change.cycle, &change.level) == 2;)
        in.push_back(change);
    in.push_back({cycles, 1});

    const auto start = std::chrono::steady_clock::now();
    const Change *next = in.data();
    bool rx = true, tx = true;
    for (long cycle = 0; cycle < cycles; cycle++) {
        if (next->cycle == cycle)
            rx = next++->level;
        if (run_cycle(rx) != tx)
            out.push_back({cycle, tx = !tx});
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;

    std::printf("%f\n", taken.count());
    for (const Change &change : out)
        std::printf("%ld %d\n", change.cycle, change.level);
}
