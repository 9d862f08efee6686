package apiclient

import "context"

type repliesKey struct{}

// WithReplies hands over the last reply to each request made with the context, whatever its status.
// Unlike an observer it gets the reply whole and unmasked, so nothing in that may be shown.
func WithReplies(ctx context.Context, receive func(Request, *Response)) context.Context {
	return context.WithValue(ctx, repliesKey{}, receive)
}

func (x *call) handOverReply(ctx context.Context) {
	if receive, ok := ctx.Value(repliesKey{}).(func(Request, *Response)); ok && x.reply != nil {
		receive(x.request, x.reply)
	}
}
