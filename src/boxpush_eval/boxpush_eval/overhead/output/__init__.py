"""What a person prints, checks or corrects."""
