# Sources and test programs: inspect
