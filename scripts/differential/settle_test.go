package main

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/planlens/planlens/scripts/differential/scenario"
)

func TestThePlanAfterAnApplyIsEmpty(t *testing.T) {
	planlens, err := build(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(40) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			if err := settles(nil)(planlens, t.TempDir(), scenario.Generate(seed)); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestASeedGivesOneScenario(t *testing.T) {
	if !reflect.DeepEqual(scenario.Generate(7), scenario.Generate(7)) || reflect.DeepEqual(scenario.Generate(7), scenario.Generate(8)) {
		t.Error("a scenario must follow from its seed alone")
	}
}

func TestCompareSeesActionsAndNotOrder(t *testing.T) {
	plan := func(changes string) []byte { return []byte(`{"resource_changes": [` + changes + `]}`) }
	comparable := func(plan document) document { return comparablePlan(plan, nil, scenario.Options{}) }
	const a, b = `{"address": "a", "change": {"actions": ["create"]}}`, `{"address": "b", "change": {"actions": ["delete"]}}`
	if err := compare("plan", plan(a+","+b), plan(b+","+a), comparable); err != nil {
		t.Error(err)
	}
	for _, other := range []string{"", b, a + "," + b, `{"address": "a", "change": {"actions": ["update"]}}`} {
		if compare("plan", plan(a), plan(other), comparable) == nil {
			t.Errorf("%s passed for %s", other, a)
		}
	}
}
