# Sources and test programs: modules
