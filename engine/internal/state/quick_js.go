package state

// decodesQuickly declines. The page parses a state only once, so a second decoder is not worth its download.
func decodesQuickly([]byte, *fileJSON) bool { return false }
