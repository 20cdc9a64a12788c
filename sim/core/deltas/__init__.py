"""A design compiled so that it takes the very delta cycles that Amaranth's simulator takes.

There, each block has a process for each domain. In a delta cycle every process that was woken works
out next values from present ones; then all the next values become present, and each change wakes
its readers. Doing the same gives the same glitches, races and derived clocks.

``pieces`` turns the processes into logic and ``program`` writes that as LLVM functions. ``kernel``
calls them, and is itself compiled by ``translate``. ``records`` are what Python and the kernel
share, and ``storage`` holds the values. ``conditions`` and ``recorder`` fill in the kernel's tables
for an ``until`` and for a VCD.
"""
