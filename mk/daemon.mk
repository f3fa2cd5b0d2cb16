# Sources and test programs: daemon
