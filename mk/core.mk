# Sources and test programs: core
