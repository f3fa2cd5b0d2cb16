# Sources and test programs: library
