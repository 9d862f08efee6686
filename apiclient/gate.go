package apiclient

import (
	"context"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// gate is what every attempt passes: the configured pace, and any pause that the API has asked for.
type gate struct {
	limiter *rate.Limiter

	mu       sync.Mutex
	resumeAt time.Time
}

func newGate(perSecond float64) *gate {
	limit := rate.Inf
	if perSecond > 0 {
		limit = rate.Limit(perSecond)
	}
	return &gate{limiter: rate.NewLimiter(limit, 1)}
}

func (g *gate) pause(wait time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if until := time.Now().Add(wait); until.After(g.resumeAt) {
		g.resumeAt = until
	}
}

func (g *gate) paused() time.Duration {
	g.mu.Lock()
	defer g.mu.Unlock()
	return time.Until(g.resumeAt)
}

// wait takes its turn after any pause, so that the workers do not all leave at once, and looks
// again after its turn, because a pause may have begun meanwhile.
func (g *gate) wait(ctx context.Context) error {
	for {
		wait := g.paused()
		turn := wait <= 0
		if turn {
			wait = g.limiter.Reserve().Delay()
		}
		if wait > 0 {
			if err := Sleep(ctx, wait); err != nil {
				return err
			}
		}
		if turn && g.paused() <= 0 {
			return nil
		}
	}
}
