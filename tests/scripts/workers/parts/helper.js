self.helper = 1;
