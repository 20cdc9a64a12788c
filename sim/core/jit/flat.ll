; The loop that runs all of a design in every cycle. It follows control.ll, and flat.py adds:
;
;   %Registers          a field for each register
;   @unpack, @pack      copy the registers from %state, and back to it
;   @observe            logs the watches that have changed
;   @clock              takes one clock edge
;
; All are inlined, so that LLVM can keep the design's registers in the processor's.

; Returns with the watches logged. Of %work it keeps only their last values.
define void @run(ptr noalias %state, ptr noalias %work, ptr noalias %control) {
start:
  %registers = alloca %Registers
  call void @unpack(ptr %state, ptr %registers)
  %first = load i64, ptr %control
  br label %observe
observe:
  %cycle = phi i64 [ %first, %start ], [ %cycle.next, %clock ]
  %steps = sub i64 %cycle, %first
  call i64 @stimulate(ptr %state, ptr %work, ptr %control, i64 %cycle)
  call void @observe(ptr %state, ptr %registers, ptr %work, ptr %control)
  %stop = call i1 @must_stop(ptr %control, i64 %cycle, i64 %steps)
  br i1 %stop, label %done, label %clock
clock:
  call void @clock(ptr %state, ptr %registers)
  %cycle.next = add i64 %cycle, 1
  store i64 %cycle.next, ptr %control
  br label %observe
done:
  call void @pack(ptr %state, ptr %registers)
  ret void
}
