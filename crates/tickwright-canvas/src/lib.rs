//! A 2D draw list, with a CPU back end for PNG and GIF.
