# Sources and test programs: io
