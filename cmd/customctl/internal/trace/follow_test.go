package trace_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// The scenarios in testdata/scripts/trace follow objects through the real CLIs. These are the cases
// that take other providers, or an order of calls that a scenario cannot choose.

// script writes a trace with one call a millisecond.
type script struct {
	strings.Builder
	calls int
}

func (s *script) call(process, rpc, request, response string) {
	s.calls++
	fmt.Fprintf(&s.Builder, `{"trace":1,"process":%q,"rpc":%q,"type":"t","start":%q,"duration_us":500,"request":{%s},"response":{%s}}`+"\n",
		process, rpc, time.UnixMilli(int64(s.calls)).UTC().Format(time.RFC3339Nano), request, response)
}

func (s *script) upgrade(process, state string) {
	s.call(process, "UpgradeResourceState", `"raw_state":`+state, `"upgraded_state":`+state)
}

func (s *script) plan(process, prior, config string) {
	s.call(process, "PlanResourceChange", `"prior_state":`+prior+`,"config":`+config, `"planned_state":`+config)
}

func (s *script) apply(process, prior, config, state string) {
	s.call(process, "ApplyResourceChange", `"prior_state":`+prior+`,"config":`+config+`,"planned_state":`+config, `"new_state":`+state)
}

var laneNumber = regexp.MustCompile(`(?m)^  (#\d+)|^(Command)`)

// lanes gives the objects of each process, as in "| #1 #2 | #2".
func (s *script) lanes(t *testing.T) string {
	var words []string
	for _, match := range laneNumber.FindAllStringSubmatch(tell(t, s.String(), "-"), -1) {
		words = append(words, match[1]+strings.Replace(match[2], "Command", "|", 1))
	}
	return strings.Join(words, " ")
}

const unknown = `{"$":"unknown"}`

func TestOneIDUnderTwoParents(t *testing.T) {
	var s script
	a, b := `{"id":"1","team":"a"}`, `{"id":"1","team":"b"}`
	s.upgrade("plan", a)
	s.upgrade("plan", b)
	s.upgrade("apply", b)
	assert.Equal(t, "| #1 #2 | #2", s.lanes(t))
}

func TestAStateThatChangedBetweenTracedRuns(t *testing.T) {
	var s script
	s.upgrade("monday", `{"id":"1","size":1}`)
	s.upgrade("friday", `{"id":"1","size":2}`)
	assert.Equal(t, "| #1 | #1", s.lanes(t))
}

func TestUnknownsBecomeKnownInAnotherOrder(t *testing.T) {
	var s script
	s.plan("plan", "null", `{"links":{"role":"a","to":`+unknown+`}}`)
	s.plan("plan", "null", `{"links":{"role":"b","to":`+unknown+`}}`)
	s.plan("plan", "null", `{"links":{"role":"b","to":"known"}}`)
	s.plan("apply", "null", `{"links":{"role":"b","to":"known"}}`)
	s.plan("apply", "null", `{"links":{"role":"b","to":"x"}}`)
	s.plan("apply", "null", `{"links":{"role":"a","to":"x"}}`)
	assert.Equal(t, "| #1 #2 #3 | #3 #2 #1", s.lanes(t))
}

func TestTwoProviderBlocksWithTheSameObject(t *testing.T) {
	var s script
	s.plan("staging", "null", `{"name":"web"}`)
	s.plan("production", "null", `{"name":"web"}`)
	s.plan("staging", "null", `{"name":"db"}`)
	assert.Equal(t, "| #1 #2 | #3", s.lanes(t))
}

func TestTwoProviderBlocksOneAfterTheOther(t *testing.T) {
	var s script
	for _, process := range []string{"staging", "production"} {
		s.call(process, "ConfigureProvider", "", "")
		s.plan(process, "null", `{"name":"web"}`)
	}
	assert.Equal(t, "| #1 #2 | #1 #3", s.lanes(t))
}

func TestARenamedBlockIsNoReplacement(t *testing.T) {
	var s script
	state := `{"id":"1","name":"web"}`
	s.upgrade("plan", state)
	s.plan("plan", state, "null")
	s.plan("plan", "null", `{"name":"web"}`)
	assert.Equal(t, "| #1 #2", s.lanes(t))
}

func TestATaintedObjectWithoutAName(t *testing.T) {
	var s script
	s.upgrade("plan", `{"id":"1","path":"/a"}`)
	s.plan("plan", "null", `{"path":"/b"}`)
	s.plan("plan", "null", `{"path":"/a"}`)
	s.apply("apply", `{"id":"1","path":"/a"}`, "null", "null")
	s.plan("apply", "null", `{"path":"/a"}`)
	s.apply("apply", "null", `{"path":"/a"}`, `{"id":"2","path":"/a"}`)
	assert.Equal(t, "| #1 #2 | #1", s.lanes(t))
	assert.Contains(t, tell(t, s.String(), "-"), "1 → 2  replaced: destroy first, with a gap of 2.00 ms")
}

// manyCreates is the plan and the apply of that many objects.
func manyCreates(objects int) string {
	var s script
	const config = `{"name":"item-%d","description":"One of many","tags":"a,b","links":null,"parent_id":%s}`
	for i := range objects {
		s.plan("plan", "null", fmt.Sprintf(config, i, unknown))
	}
	for i := range objects {
		known := fmt.Sprintf(config, objects-1-i, `"itm_0"`)
		s.plan("apply", "null", known)
		s.apply("apply", "null", known, fmt.Sprintf(`{"id":"itm_%d",%s`, i+1, known[1:]))
	}
	return s.String()
}

func BenchmarkTrace(b *testing.B) {
	for _, objects := range []int{1000, 10_000} {
		input := manyCreates(objects)
		for format, args := range map[string][]string{"text": {"-"}, "html": {"-", "--html", "-"}} {
			b.Run(fmt.Sprintf("%s/objects=%d", format, objects), func(b *testing.B) {
				b.SetBytes(int64(len(input)))
				for b.Loop() {
					tell(b, input, args...)
				}
			})
		}
	}
}
