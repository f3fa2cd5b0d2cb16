# Sources and test programs: browser
