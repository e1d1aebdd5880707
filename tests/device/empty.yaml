earshot: 1
