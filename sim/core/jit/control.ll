; What the loops in pieces.ll and flat.ll share: stimuli, the log of changes, and when to stop.

; runtime.py mirrors these three records.
%Control = type {
  i64,      ; 0  the present cycle
  i64,      ; 1  the cycle to stop at
  ptr,      ; 2  the next stimulus; the list ends with one for a cycle that never comes
  ptr,      ; 3  where the next change is logged
  ptr,      ; 4  return to the caller once the log passes this
  i64,      ; 5  a watch that stops the run when it changes; -1 for none
  i64,      ; 6  set when that has happened
  i64       ; 7  the most steps to take; a step is one clock edge, or one jump over many
}
%Stimulus = type { i64, i64, i64, i64 }  ; cycle, word of %state, value, piece that reads it
%Change = type { i64, i64, i64, i64 }    ; cycle, watch, which of its words, value

define internal void @log(ptr %control, ptr %last, i64 %watch, i64 %word, i64 %value) noinline {
  %old = load i64, ptr %last
  %same = icmp eq i64 %old, %value
  br i1 %same, label %done, label %changed
changed:
  store i64 %value, ptr %last
  %cycle = load i64, ptr %control
  %log.at = getelementptr %Control, ptr %control, i32 0, i32 3
  %entry = load ptr, ptr %log.at
  %entry.watch = getelementptr %Change, ptr %entry, i32 0, i32 1
  %entry.word = getelementptr %Change, ptr %entry, i32 0, i32 2
  %entry.value = getelementptr %Change, ptr %entry, i32 0, i32 3
  store i64 %cycle, ptr %entry
  store i64 %watch, ptr %entry.watch
  store i64 %word, ptr %entry.word
  store i64 %value, ptr %entry.value
  %entry.next = getelementptr %Change, ptr %entry, i32 1
  store ptr %entry.next, ptr %log.at
  %until.at = getelementptr %Control, ptr %control, i32 0, i32 5
  %until = load i64, ptr %until.at
  %awaited = icmp eq i64 %until, %watch
  br i1 %awaited, label %wake, label %done
wake:
  %woken.at = getelementptr %Control, ptr %control, i32 0, i32 6
  store i64 1, ptr %woken.at
  br label %done
done:
  ret void
}

; Apply this cycle's stimuli. Returns the cycle of the next one.
define internal i64 @stimulate(ptr %state, ptr %work, ptr %control, i64 %cycle) alwaysinline {
start:
  %cursor = getelementptr %Control, ptr %control, i32 0, i32 2
  br label %test
test:
  %stimulus = load ptr, ptr %cursor
  %due = load i64, ptr %stimulus
  %later = icmp ugt i64 %due, %cycle
  br i1 %later, label %done, label %apply
apply:
  %word.at = getelementptr %Stimulus, ptr %stimulus, i32 0, i32 1
  %value.at = getelementptr %Stimulus, ptr %stimulus, i32 0, i32 2
  %piece.at = getelementptr %Stimulus, ptr %stimulus, i32 0, i32 3
  %word = load i64, ptr %word.at
  %value = load i64, ptr %value.at
  %piece = load i64, ptr %piece.at
  %pin = getelementptr i64, ptr %state, i64 %word
  store i64 %value, ptr %pin
  %flag.word = lshr i64 %piece, 6
  %flag.bit = and i64 %piece, 63
  %flag = shl i64 1, %flag.bit
  %dirty.at = getelementptr i64, ptr %work, i64 %flag.word
  %dirty = load i64, ptr %dirty.at
  %marked = or i64 %dirty, %flag
  store i64 %marked, ptr %dirty.at
  %following = getelementptr %Stimulus, ptr %stimulus, i32 1
  store ptr %following, ptr %cursor
  br label %test
done:
  ret i64 %due
}

; Whether a run must return now: at the cycle to stop at, when the awaited watch has changed, when
; the log is nearly full, or when it has taken all its steps.
define internal i1 @must_stop(ptr %control, i64 %cycle, i64 %steps) alwaysinline {
  %end.at = getelementptr %Control, ptr %control, i32 0, i32 1
  %log.at = getelementptr %Control, ptr %control, i32 0, i32 3
  %full.at = getelementptr %Control, ptr %control, i32 0, i32 4
  %woken.at = getelementptr %Control, ptr %control, i32 0, i32 6
  %most.at = getelementptr %Control, ptr %control, i32 0, i32 7
  %end = load i64, ptr %end.at
  %log = load ptr, ptr %log.at
  %full = load ptr, ptr %full.at
  %woken = load i64, ptr %woken.at
  %most = load i64, ptr %most.at
  %stop.end = icmp uge i64 %cycle, %end
  %stop.woken = icmp ne i64 %woken, 0
  %stop.full = icmp ugt ptr %log, %full
  %stop.long = icmp uge i64 %steps, %most
  %stop.1 = or i1 %stop.end, %stop.woken
  %stop.2 = or i1 %stop.full, %stop.long
  %stop = or i1 %stop.1, %stop.2
  ret i1 %stop
}
