"""The loop that runs every design, delta cycle by delta cycle.

Python never runs this file: ``translate`` compiles it, and says what may be written here. Every
value is an unsigned 64-bit number, and arrays and records are their addresses.
"""

from typing import Any

from .records import (
    ADD,
    AND,
    ANY_LEVEL,
    AT_LIMIT,
    CONSTANT,
    EFFECTS_WORD,
    EPOCH,
    EQ,
    LOAD,
    LT,
    MUL,
    OR,
    PLAIN_TICK,
    SETTLED,
    SETTLED_WITH_NEWS,
    SHL,
    SHR,
    SUB,
    TIRED,
    UNSETTLED,
    XOR,
)

__all__ = ["begin_step", "coast", "settle"]

EPOCH_DIGITS = 18
HASH = 35
DIGIT_ZERO = 48
NEW_LINE = 10


def settle(control: Any, poked_word: int) -> int:
    """Take delta cycles until nothing changes. One word may be named as having a next value."""
    control.fired = 0
    control.deltas_left = control.max_deltas
    enqueue(control, poked_word)
    return take_deltas(control)


def coast(control: Any, limit: int) -> int:
    """From a settled state, take the steps before a time, until a watch fires."""
    control.fired = 0
    control.deltas_left = control.max_deltas
    while control.deltas_left > control.max_deltas // 2:
        if next_toggle(control, limit) == limit:
            return AT_LIMIT
        begin_step(control, limit)
        outcome = take_deltas(control)
        if outcome == SETTLED_WITH_NEWS and control.is_plain_tick:
            return PLAIN_TICK + control.fired
        if outcome != SETTLED:
            return outcome
    return TIRED


def next_toggle(control: Any, limit: int) -> int:
    time = limit
    clock = control.clocks
    while clock:
        if clock.next_toggle < time:
            time = clock.next_toggle
        clock = clock.following
    return time


def begin_step(control: Any, limit: int) -> int:
    """Go to the limit, or to the next toggle of a clock if that is earlier. Gives that time."""
    time = next_toggle(control, limit)
    if control.recording and time != control.now:
        control.recording.has_time = 0
    control.now = time
    clock = control.clocks
    while clock:
        if clock.next_toggle == time:
            clock.next_toggle = time + clock.half_period
            control.next_values[clock.word] = control.values[clock.word] ^ 1
            enqueue(control, clock.word)
        clock = clock.following
    return time


def enqueue(control: Any, word: int) -> None:
    length = control.queue_length
    control.queue[length] = word
    control.queue_length = length + 1


def take_deltas(control: Any) -> int:
    control.must_stop = 0
    while control.queue_length or control.woken_count:
        run_pieces(control)
        changes = commit(control)
        if control.recording and changes:
            record(control, changes)
        check_watches(control)
        control.deltas_left -= 1
        if control.must_stop or not control.deltas_left:
            return UNSETTLED
    if control.recording:
        count_delta(control.recording)  # Amaranth takes one more, to see that nothing changes
    if control.fired:
        return SETTLED_WITH_NEWS
    return SETTLED


def run_pieces(control: Any) -> None:
    """Run the pieces that were woken, and queue those of their outputs that are to change."""
    values = control.values
    next_values = control.next_values
    lists = control.lists
    queue = control.queue
    length = control.queue_length
    for place in range(control.woken_count):
        piece = control.woken[place]
        control.is_woken[piece] = 0
        function = control.functions[piece]
        entry = control.outputs[piece]
        function(values, next_values, lists + 8 * entry)
        word = lists[entry]
        while word:
            queue[length] = word
            length += next_values[word] != values[word]
            entry += 1
            word = lists[entry]
    control.queue_length = length
    control.woken_count = 0


def commit(control: Any) -> int:
    """Make the next values present. Leaves the words that changed in the queue, and counts them."""
    values = control.values
    queue = control.queue
    changes = 0
    for place in range(control.queue_length):
        word = queue[place]
        value = control.next_values[word]
        flips = value ^ values[word]
        if flips:
            values[word] = value
            queue[changes] = word
            control.flips[changes] = flips
            changes += 1
            entry = control.woken_by_zero[word]
            if value:
                entry = control.woken_by_other[word]
            wake(control, entry)
    control.queue_length = 0
    return changes


def wake(control: Any, entry: int) -> None:
    lists = control.lists
    is_woken = control.is_woken
    count = control.woken_count
    piece = lists[entry]
    while piece:
        control.woken[count] = piece
        count += is_woken[piece] ^ 1
        is_woken[piece] = 1
        entry += 1
        piece = lists[entry]
    control.woken_count = count


def check_watches(control: Any) -> None:
    values = control.values
    watch = control.watches
    while watch:
        value = values[watch.word]
        if value != watch.last:
            watch.last = value
            if value == watch.level or watch.level == ANY_LEVEL:
                watch.edges += 1
                if watch.countdown:
                    count_down(control, watch)
        watch = watch.following


def count_down(control: Any, watch: Any) -> None:
    watch.countdown -= 1
    watch.was_in_reset = control.values[watch.reset_word]
    if not watch.countdown or watch.was_in_reset or evaluate(control, watch.condition):
        watch.countdown = 0
        watch.fired_before = control.fired
        control.is_plain_tick = (control.fired | watch.was_in_reset) == 0
        control.fired = watch.number
        control.must_stop |= watch.is_urgent


def evaluate(control: Any, step: Any) -> int:
    """The result of the last of some steps, or 0 if there are none."""
    result = 0
    while step:
        if step.operation == LOAD:
            result = control.values[step.word]
        elif step.operation == CONSTANT:
            result = step.result
        else:
            result = operate(step, step.first.result, step.second.result) & step.mask
        step.result = result
        step = step.following
    return result


def operate(step: Any, first: int, second: int) -> int:
    operation = step.operation
    if operation == EQ:
        return first == second
    if operation == LT:
        return first < second
    if operation == AND:
        return first & second
    if operation == OR:
        return first | second
    if operation == XOR:
        return first ^ second
    if operation == ADD:
        return first + second
    if operation == SUB:
        return first - second
    if operation == MUL:
        return first * second
    if operation == SHL and second < 64:
        return first << second
    if operation == SHR and second < 64:
        return first >> second
    if operation == SHL or operation == SHR:  # noqa: SIM109
        return 0
    if first:  # what is left is a multiplexer
        return second
    return step.third.result


def record(control: Any, changes: int) -> None:
    """Write the variables that the last commit changed."""
    recording = control.recording
    for place in range(changes):
        variable = recording.variables[control.queue[place]]
        while variable:
            original = variable.original
            is_new = original.written_in != recording.deltas
            if control.flips[place] & variable.bits_here and is_new:
                original.written_in = recording.deltas
                if not recording.has_time:
                    write_time(control, recording)
                write_variable(control, recording, variable)
            variable = variable.following
    if changes > 1 or control.queue[0] != EFFECTS_WORD:
        count_delta(recording)
    if recording.end > recording.full:
        control.must_stop = 1


def count_delta(recording: Any) -> None:
    recording.deltas += 1
    if recording.fs_per_delta:
        recording.has_time = 0


def write_time(control: Any, recording: Any) -> None:
    recording.has_time = 1
    put(recording, HASH, 1)
    min_digits = 1
    time = control.now + recording.deltas * recording.fs_per_delta
    epochs = control.epochs + time // EPOCH
    if epochs:
        write_decimal(recording, epochs, 1)
        min_digits = EPOCH_DIGITS
    write_decimal(recording, time % EPOCH, min_digits)
    put(recording, NEW_LINE, 1)


def write_decimal(recording: Any, number: int, min_digits: int) -> None:
    if number >= 10 or min_digits > 1:
        write_decimal(recording, number // 10, min_digits - (min_digits > 1))
    put(recording, DIGIT_ZERO + number % 10, 1)


def write_variable(control: Any, recording: Any, variable: Any) -> None:
    """Its digits come a byte at a time, from the highest, with no zeros in front."""
    put(recording, variable.prefix, variable.prefix_length)
    start = recording.end
    words = control.values + 8 * variable.word
    bits_left = variable.width
    while bits_left:
        count = (bits_left - 1) % 8 + 1
        bits_left -= count
        lowest = variable.lowest_bit + bits_left
        place = words + lowest // 8
        byte = (place[0] >> (lowest % 8)) & ((1 << count) - 1)
        if recording.end == start:
            count = byte.bit_length()
        if count:
            put(recording, recording.digits[byte] >> (64 - 8 * count), count)
    if recording.end == start:
        put(recording, DIGIT_ZERO, 1)
    put(recording, variable.suffix, variable.suffix_length)


def put(recording: Any, text: int, length: int) -> None:
    """Eight bytes are stored, of which the next text overwrites all but ``length``."""
    end = recording.end
    end[0] = text
    recording.end = end + length
