add_library(shifted_clock MODULE shifted_clock.cc)
