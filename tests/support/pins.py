"""Package pins as the boards' constraint files give them. `~` is active low."""

MAKERS_PINS = {
    "icebreaker": {
        "clock": "35", "host_rx": "6", "host_tx": "9",
        "status": "~37 26 27 25 23 21", "new_game": "~10", "chip_seat": "20",
    },
    "icestick": {"clock": "21", "host_rx": "9", "host_tx": "8", "status": "95 99 98 97"},
    "nandland-go": {
        "clock": "15", "host_rx": "73", "host_tx": "74",
        "status": "56 57 59 60", "new_game": "53", "chip_seat": "51",
    },
    "ulx3s-12f": {
        "clock": "G2", "host_rx": "M1", "host_tx": "L4",
        "status": "B2 C2 C1 D2 D1 E2", "new_game": "R1", "chip_seat": "T1",
    },
    "tang-nano-9k": {
        "clock": "52", "host_rx": "18", "host_tx": "17",
        "status": "~10 ~11 ~13 ~14 ~15 ~16", "new_game": "~4", "chip_seat": "~3",
    },
    "tang-nano-20k": {
        "clock": "4", "host_rx": "70", "host_tx": "69",
        "status": "~15 ~16 ~17 ~18 ~19 ~20", "new_game": "88", "chip_seat": "87",
    },
    "basys3": {
        "clock": "W5", "host_rx": "B18", "host_tx": "A18",
        "status": "L1 P1 N3 P3 U3 W3", "new_game": "U18", "chip_seat": "T17",
    },
    "arty-a7": {
        "clock": "E3", "host_rx": "A9", "host_tx": "D10",
        "status": "H5 J5 T9 T10", "new_game": "D9", "chip_seat": "C9",
    },
    "de10-lite": {
        "clock": "P11", "host_rx": "V10", "host_tx": "W10",
        "status": "B11", "new_game": "~B8", "chip_seat": "~A7",
        "switches": "C10 C11 D12 C12 A12 B12 A13 A14 B14",
    },
}  # fmt: skip
