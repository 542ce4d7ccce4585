package preview

// Thorough returns a previewer that keeps nothing between runs, and takes nothing over from a base revision.
func Thorough() *Previewer { return &Previewer{IsBrief: true, sparesNothing: true} }
