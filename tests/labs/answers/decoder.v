module decoder (input x1, x2, x3, x4, output f1, f2, f3);
    wire low;
    nor (low, x3, x4);
    and (f1, low, x1, ~x2);
    and (f2, low, ~x1, x2);
    and (f3, low, x1, x2);
endmodule
// miss: x3, x4); -> x3, x3); => all four inputs
// miss: and (f3, low, x1, x2); ->  => f3 is undriven
// miss: nor (low, x3, x4); ->  => wrong f
// miss: low, ~x1, x2 -> low, ~f3, ~f2, x2 => combinational loop
// miss: f1, f2, f3 -> f1, f2, f3, f4 => f4 is extra
