# Sources and test programs: http
