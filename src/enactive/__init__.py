"""What does a learner come to represent when it learns by acting?"""
