# Sources and test programs: workers
