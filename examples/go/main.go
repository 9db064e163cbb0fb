// Prints a simulation's collisions as they happen, and resumes where it was after a lost connection.
package main

//go:generate sh generate.sh

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "watch-collisions/pendulumv1"
)

const retryDelay = 250 * time.Millisecond

func main() {
	server := flag.String("server", "127.0.0.1:50051", "the master's host:port")
	simulation := flag.String("simulation", "default", "the simulation to watch")
	after := flag.Uint("after", 0, "resume after the collision of this number; 0 starts at the first")
	timeline := flag.Int("timeline", -1, "the timeline that -after belongs to; -1 is the present one")
	flag.Parse()
	log.SetFlags(0)

	connection, err := dial(*server)
	if err != nil {
		log.Fatal(err)
	}
	client := pb.NewSimulationServiceClient(connection)

	position := &pb.WatchCollisionsRequest{Simulation: simulation, After: proto.Uint32(uint32(*after))}
	if *timeline >= 0 {
		position.Timeline = proto.Uint32(uint32(*timeline))
	}
	for {
		err := watch(client, position)
		if err != io.EOF && status.Code(err) != codes.Unavailable {
			log.Fatal(err)
		}
		log.Printf("will resume after collision %d: %v", position.GetAfter(), err)
		time.Sleep(retryDelay)
	}
}

// watch prints until the stream ends, and keeps position at the last collision printed.
func watch(client pb.SimulationServiceClient, position *pb.WatchCollisionsRequest) error {
	stream, err := client.WatchCollisions(withToken(context.Background()), position)
	if err != nil {
		return err
	}
	for {
		response, err := stream.Recv()
		if err != nil {
			return err
		}
		if missed := response.GetMissed(); missed > 0 {
			log.Printf("missed %d collisions", missed)
		}
		collision := response.GetCollision()
		fmt.Printf("timeline %d, collision %d at %.6f s: pendulum %d and %s\n", response.GetTimeline(),
			collision.GetNumber(), collision.GetTime(), collision.GetPendulum(), otherBody(collision))
		// A Reset starts the numbers again, so a number is a position only together with its timeline.
		position.After = proto.Uint32(collision.GetNumber())
		position.Timeline = proto.Uint32(response.GetTimeline())
	}
}

func otherBody(collision *pb.Collision) string {
	if collision.Obstacle != nil {
		return "obstacle " + collision.GetObstacle()
	}
	return fmt.Sprintf("pendulum %d", collision.GetOtherPendulum())
}
