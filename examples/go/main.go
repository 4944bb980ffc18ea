// Calls tilepath from Go. The stubs need protoc.
//
//	go install google.golang.org/protobuf/cmd/protoc-gen-go@latest
//	go install google.golang.org/grpc/cmd/protoc-gen-go-grpc@latest
//	export PATH="$PATH:$(go env GOPATH)/bin"
//	go generate
//	go mod tidy
//	go run . localhost:50051
package main

//go:generate protoc -I ../../proto --go_out=module=tilepath:. --go-grpc_out=module=tilepath:. tilepath/v1/solver.proto

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "tilepath/v1"
)

func main() {
	address := "localhost:50051"
	if len(os.Args) > 1 {
		address = os.Args[1]
	}
	if err := run(address); err != nil {
		log.Fatal(err)
	}
}

func run(address string) error {
	// This works with every grpc-go 1.x. From 1.63 on, prefer grpc.NewClient with insecure.NewCredentials().
	connection, err := grpc.Dial(address, grpc.WithInsecure())
	if err != nil {
		return err
	}
	defer connection.Close()
	solver := pb.NewSolverServiceClient(connection)

	// A search ends before the deadline, and answers with the best that it has.
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	start, goal := &pb.Board{Text: "12345678."}, &pb.Board{Text: "123.46758"}

	answer, err := solver.Solve(ctx, &pb.SolveRequest{Start: start, Goal: goal})
	if err != nil {
		return err
	}
	switch answer.GetOutcome() {
	case pb.Outcome_OUTCOME_OPTIMAL:
		fmt.Printf("shortest: %d moves, %s\n", answer.GetMoveCount(), answer.GetMoves())
	case pb.Outcome_OUTCOME_FEASIBLE:
		fmt.Printf("not proven shortest: %d moves, %s\n", answer.GetMoveCount(), answer.GetMoves())
	default:
		fmt.Printf("no solution: %s\n", answer.GetExplanation())
	}

	path, err := solver.SolvePath(ctx, &pb.SolvePathRequest{Start: start, Goal: goal})
	if err != nil {
		return err
	}
	for {
		step, err := path.Recv()
		if err == io.EOF {
			break
		}
		if err != nil {
			return err
		}
		fmt.Printf("step %d: %s\n", step.GetStep(), step.GetBoard().GetText())
	}

	_, err = solver.Solve(ctx, &pb.SolveRequest{Start: &pb.Board{Text: "11345678."}})
	if status.Code(err) != codes.InvalidArgument {
		return err
	}
	fmt.Printf("refused: %s\n", status.Convert(err).Message())
	return nil
}
