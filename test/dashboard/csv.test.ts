import { expect } from 'chai';
import { collisionsCsv, trajectoryCsv } from '../../src/dashboard/panels/cards/csv.js';

const HIT = { number: 1, time: 0.5, pendulum: 0, point: { x: -2, y: 3 }, closingSpeed: 4, impulse: 5, energyLost: 6 };

const bodyOf = (csv) => csv.slice(csv.indexOf('\r\n') + 2);

describe("the dashboard's CSV", () => {
  it('has a row for each pendulum at each time, with every digit', () => {
    const pendulums = [0, 7].map((id) => ({ id, angle: -1 / 3, angularVelocity: 1e-9, x: id, y: 2 }));
    expect(trajectoryCsv([{ time: 0.25, pendulums, carts: [] }]).split('\r\n')).to.deep.equal([
      'time_s,pendulum,angle_rad,angular_velocity_rad_per_s,x_cm,y_cm',
      '0.25,0,-0.3333333333333333,1e-9,0,2',
      '0.25,7,-0.3333333333333333,1e-9,7,2',
      '',
    ]);
  });

  it('has rows and columns for carts, though the first is added late', () => {
    const pendulums = [{ id: 0, angle: 1, angularVelocity: 2, x: 3, y: 4 }];
    const samples = [
      { time: 0, pendulums, carts: [] },
      { time: 1, pendulums: [], carts: [{ id: '=a', position: 5, velocity: -6 }] },
    ];
    expect(trajectoryCsv(samples).split('\r\n')).to.deep.equal([
      'time_s,pendulum,angle_rad,angular_velocity_rad_per_s,x_cm,y_cm,cart,position_cm,velocity_cm_per_s',
      '0,0,1,2,3,4,,,',
      `1,,,,,,"'=a",5,-6`,
      '',
    ]);
  });

  it('has what the sensors read, beside the true motion', () => {
    const motion = { angle: 1, angularVelocity: 2, x: 3, y: 4 };
    const pendulums = [
      { id: 0, ...motion },
      { id: 1, ...motion, measuredAngle: 1.5, measuredAngularVelocity: 2.5 },
    ];
    const carts = [{ id: 'c', position: 5, velocity: 6, measuredPosition: 5.5, measuredVelocity: 6.5 }];
    const [header, ...rows] = trajectoryCsv([{ time: 0, pendulums, carts }]).split('\r\n');
    expect(header.split(',').slice(9).join()).to.equal(
      'measured_angle_rad,measured_angular_velocity_rad_per_s,measured_position_cm,measured_velocity_cm_per_s',
    );
    expect(rows).to.eql(['0,0,1,2,3,4,,,,,,,', '0,1,1,2,3,4,,,,1.5,2.5,,', '0,,,,,,"c",5,6,,,5.5,6.5', '']);
  });

  it("has an arm's angle, the readings of those that have them, and a limit", () => {
    const motion = { angle: 1, angularVelocity: 2, x: 3, y: 4, length: 50 };
    const pendulums = [
      { id: 0, ...motion },
      { id: 1, ...motion, hoistSpeed: 5, tension: 6 },
    ];
    const carts = [{ id: 'a', position: 70, velocity: 80, angle: 7, angularVelocity: 8, current: 9 }];
    const [header, ...rows] = trajectoryCsv([{ time: 0, pendulums, carts }]).split('\r\n');
    expect(header).to.match(/,velocity_cm_per_s,current_a,length_cm,hoist_speed_cm_per_s,tension_n$/);
    expect(rows).to.deep.equal(['0,0,1,2,3,4,,,,,,,', '0,1,1,2,3,4,,,,,50,5,6', '0,,7,8,,,"a",70,80,9,,,', '']);
    expect(collisionsCsv([{ ...HIT, limit: 'minAngle' }])).to.match(/,cart,limit\r\n.*,6,,"minAngle"\r\n$/);
  });

  it('leaves the obstacle empty when two pendulums met', () => {
    expect(bodyOf(collisionsCsv([{ ...HIT, otherPendulum: 1 }]))).to.equal('1,0.5,0,1,,-2,3,4,5,6,\r\n');
  });

  for (const [obstacle, cell] of [
    ['=cmd()', `"'=cmd()"`],
    ['+1', `"'+1"`],
    ['-1', `"'-1"`],
    [' @SUM(A1)', `"' @SUM(A1)"`],
    ['\tpeg', `"'\tpeg"`],
    ['left, "big"\npeg', '"left, ""big""\npeg"'],
  ]) {
    it(`keeps the name ${JSON.stringify(obstacle)} as text`, () => {
      expect(bodyOf(collisionsCsv([{ ...HIT, obstacle }]))).to.equal(`1,0.5,0,,${cell},-2,3,4,5,6,\r\n`);
    });
  }
});
