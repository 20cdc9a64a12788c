; The loop that runs a design piece by piece. It follows control.ll, and codegen.py adds:
;
;   @settle, @commit    for each piece, its two functions
;   @FLAG_WORDS         how many 64-bit words hold one flag for each piece
;
; %state holds the inputs, registers and memories. %work holds what can be worked out from them,
; and starts with: the `dirty` flags (pieces to settle), the `pending` flags (pieces with
; something to commit), and each pending piece's `room` (how many cycles it can take at once).

; Run the dirty pieces in order. A piece marks only pieces after it.
define internal void @settle_all(ptr %state, ptr %work, ptr %control, i64 %words) alwaysinline {
start:
  br label %test
test:
  %word = phi i64 [ 0, %start ], [ %word, %call ], [ %word.next, %advance ]
  %dirty.at = getelementptr i64, ptr %work, i64 %word
  %dirty = load i64, ptr %dirty.at
  %clean = icmp eq i64 %dirty, 0
  br i1 %clean, label %advance, label %call
call:
  %below = sub i64 %dirty, 1
  %rest = and i64 %dirty, %below
  store i64 %rest, ptr %dirty.at
  %piece = call i64 @lowest(i64 %word, i64 %dirty)
  %function.at = getelementptr ptr, ptr @settle, i64 %piece
  %function = load ptr, ptr %function.at
  call void %function(ptr %state, ptr %work, ptr %control)
  br label %test
advance:
  %word.next = add i64 %word, 1
  %finished = icmp eq i64 %word.next, %words
  br i1 %finished, label %done, label %test
done:
  ret void
}

; The least room among the pending pieces, or %limit if that is less. At rest, that is %limit.
define internal i64 @least_room(ptr %pending, ptr %rooms, i64 %words, i64 %limit) alwaysinline {
start:
  br label %load
load:
  %word = phi i64 [ 0, %start ], [ %word.next, %advance ]
  %least.in = phi i64 [ %limit, %start ], [ %least, %advance ]
  %flags.at = getelementptr i64, ptr %pending, i64 %word
  %flags.in = load i64, ptr %flags.at
  br label %test
test:
  %flags = phi i64 [ %flags.in, %load ], [ %rest, %compare ]
  %least = phi i64 [ %least.in, %load ], [ %lesser, %compare ]
  %none = icmp eq i64 %flags, 0
  br i1 %none, label %advance, label %compare
compare:
  %below = sub i64 %flags, 1
  %rest = and i64 %flags, %below
  %piece = call i64 @lowest(i64 %word, i64 %flags)
  %room.at = getelementptr i64, ptr %rooms, i64 %piece
  %room = load i64, ptr %room.at
  %lesser = call i64 @llvm.umin.i64(i64 %least, i64 %room)
  br label %test
advance:
  %word.next = add i64 %word, 1
  %finished = icmp eq i64 %word.next, %words
  br i1 %finished, label %done, label %load
done:
  ret i64 %least
}

; The clock edges: every pending piece takes %cycles of them, and marks who reads what changed.
define internal void @commit_all(ptr %state, ptr %work, ptr %pending, i64 %words, i64 %cycles) alwaysinline {
start:
  br label %load
load:
  %word = phi i64 [ 0, %start ], [ %word.next, %advance ]
  %flags.at = getelementptr i64, ptr %pending, i64 %word
  %flags.in = load i64, ptr %flags.at
  store i64 0, ptr %flags.at
  br label %test
test:
  %flags = phi i64 [ %flags.in, %load ], [ %rest, %call ]
  %none = icmp eq i64 %flags, 0
  br i1 %none, label %advance, label %call
call:
  %below = sub i64 %flags, 1
  %rest = and i64 %flags, %below
  %piece = call i64 @lowest(i64 %word, i64 %flags)
  %function.at = getelementptr ptr, ptr @commit, i64 %piece
  %function = load ptr, ptr %function.at
  call void %function(ptr %state, ptr %work, i64 %cycles)
  br label %test
advance:
  %word.next = add i64 %word, 1
  %finished = icmp eq i64 %word.next, %words
  br i1 %finished, label %done, label %load
done:
  ret void
}

; The piece whose flag is the lowest one set in this word.
define internal i64 @lowest(i64 %word, i64 %flags) alwaysinline {
  %bit = call i64 @llvm.cttz.i64(i64 %flags, i1 true)
  %base = shl i64 %word, 6
  %piece = or i64 %base, %bit
  ret i64 %piece
}

; Returns with the logic settled.
define void @run(ptr noalias %state, ptr noalias %work, ptr noalias %control) {
start:
  %words = load i64, ptr @FLAG_WORDS
  %pending = getelementptr i64, ptr %work, i64 %words
  %rooms = getelementptr i64, ptr %pending, i64 %words
  %end.at = getelementptr %Control, ptr %control, i32 0, i32 1
  %first = load i64, ptr %control
  %end = load i64, ptr %end.at
  br label %settle
settle:
  %cycle = phi i64 [ %first, %start ], [ %cycle.next, %clock ]
  %steps = phi i64 [ 0, %start ], [ %steps.next, %clock ]
  %due = call i64 @stimulate(ptr %state, ptr %work, ptr %control, i64 %cycle)
  call void @settle_all(ptr %state, ptr %work, ptr %control, i64 %words)
  %stop = call i1 @must_stop(ptr %control, i64 %cycle, i64 %steps)
  br i1 %stop, label %done, label %clock
clock:
  %horizon = call i64 @llvm.umin.i64(i64 %due, i64 %end)
  %limit = sub i64 %horizon, %cycle
  %cycles = call i64 @least_room(ptr %pending, ptr %rooms, i64 %words, i64 %limit)
  call void @commit_all(ptr %state, ptr %work, ptr %pending, i64 %words, i64 %cycles)
  %cycle.next = add i64 %cycle, %cycles
  %steps.next = add i64 %steps, 1
  store i64 %cycle.next, ptr %control
  br label %settle
done:
  ret void
}

declare i64 @llvm.cttz.i64(i64, i1)
declare i64 @llvm.umin.i64(i64, i64)
