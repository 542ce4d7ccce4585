package shortcut

import (
	"sync"

	"github.com/zclconf/go-cty/cty"
)

const positionsPerPage = 1024

// positionPages hold the first whole numbers. cty's iterator makes a new one for each element, which is
// most of what it costs to walk a list.
var positionPages [64]struct {
	once    sync.Once
	numbers []cty.Value
}

// position is cty.NumberIntVal for an index.
func position(index int) cty.Value {
	if index >= len(positionPages)*positionsPerPage {
		return cty.NumberIntVal(int64(index))
	}
	page, offset := &positionPages[index/positionsPerPage], index%positionsPerPage
	page.once.Do(func() {
		page.numbers = make([]cty.Value, positionsPerPage)
		for i := range page.numbers {
			page.numbers[i] = cty.NumberIntVal(int64(index - offset + i))
		}
	})
	return page.numbers[offset]
}
