// Plays a script of requests on a Verilated examiner: one game after another, a reset between.
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "Vexaminer.h"

int main() {
    std::vector<int64_t> words;  // pairs of request and expected; -1 ends a game
    for (long long word; scanf("%lld", &word) == 1;) words.push_back(word);

    Vexaminer top;
    long wrong = 0, results[8] = {};
    auto edge = [&] { top.clk = 1; top.eval(); top.clk = 0; };
    auto start = std::chrono::steady_clock::now();
    for (size_t at = 0; at < words.size();) {
        if (words[at] < 0) {
            wrong += top.wrong;
            results[top.result]++;
            top.rst = 1; top.eval(); edge(); top.rst = 0;
            at++;
            continue;
        }
        top.start = 1;
        top.request = words[at++];
        top.expected = words[at++];
        for (bool busy = true; busy; top.start = 0) {
            top.eval();
            busy = top.busy;
            edge();
        }
    }
    std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    printf("%f %ld %ld %ld %ld\n", seconds.count(), wrong, results[1], results[2], results[4]);
}
